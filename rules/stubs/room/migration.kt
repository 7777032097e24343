package androidx.room.migration

import androidx.sqlite.db.SupportSQLiteDatabase

interface AutoMigrationSpec {
    fun onPostMigrate(db: SupportSQLiteDatabase): Unit
}

abstract class Migration(val startVersion: Int, val endVersion: Int) {
    open fun migrate(db: SupportSQLiteDatabase): Unit
}
