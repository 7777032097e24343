package androidx.core.database.sqlite

import android.database.sqlite.SQLiteDatabase

inline fun <T> SQLiteDatabase.transaction(exclusive: Boolean = TODO(), body: SQLiteDatabase.() -> T): T
