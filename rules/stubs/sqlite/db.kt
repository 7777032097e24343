package androidx.sqlite.db

import android.content.ContentValues
import android.database.Cursor
import android.os.CancellationSignal
import java.io.Closeable

interface SupportSQLiteDatabase : Closeable {
    val isOpen: Boolean
    val isReadOnly: Boolean
    val path: String?
    var version: Int
    fun beginTransaction(): Unit
    fun beginTransactionNonExclusive(): Unit
    fun compileStatement(sql: String): SupportSQLiteStatement
    fun delete(table: String, whereClause: String?, whereArgs: Array<out Any?>?): Int
    fun endTransaction(): Unit
    fun execSQL(sql: String): Unit
    fun execSQL(sql: String, bindArgs: Array<out Any?>): Unit
    fun inTransaction(): Boolean
    fun insert(table: String, conflictAlgorithm: Int, values: ContentValues): Long
    fun query(query: String): Cursor
    fun query(query: String, bindArgs: Array<out Any?>): Cursor
    fun query(query: SupportSQLiteQuery): Cursor
    fun query(query: SupportSQLiteQuery, cancellationSignal: CancellationSignal?): Cursor
    fun setForeignKeyConstraintsEnabled(enabled: Boolean): Unit
    fun setTransactionSuccessful(): Unit
    fun update(
        table: String,
        conflictAlgorithm: Int,
        values: ContentValues,
        whereClause: String?,
        whereArgs: Array<out Any?>?,
    ): Int
}

inline fun <T> SupportSQLiteDatabase.transaction(exclusive: Boolean = TODO(), body: SupportSQLiteDatabase.() -> T): T

interface SupportSQLiteOpenHelper : Closeable {
    val databaseName: String?
    val readableDatabase: SupportSQLiteDatabase
    val writableDatabase: SupportSQLiteDatabase

    interface Factory
}

interface SupportSQLiteProgram : Closeable {
    fun bindBlob(index: Int, value: ByteArray): Unit
    fun bindDouble(index: Int, value: Double): Unit
    fun bindLong(index: Int, value: Long): Unit
    fun bindNull(index: Int): Unit
    fun bindString(index: Int, value: String): Unit
    fun clearBindings(): Unit
}

interface SupportSQLiteStatement : SupportSQLiteProgram {
    fun execute(): Unit
    fun executeInsert(): Long
    fun executeUpdateDelete(): Int
    fun simpleQueryForLong(): Long
    fun simpleQueryForString(): String?
}

interface SupportSQLiteQuery {
    val argCount: Int
    val sql: String
}

class SimpleSQLiteQuery(query: String, bindArgs: Array<out Any?>? = TODO()) : SupportSQLiteQuery
