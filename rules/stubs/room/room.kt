package androidx.room

import android.content.Context
import android.database.Cursor
import android.os.CancellationSignal
import androidx.room.migration.Migration
import androidx.sqlite.db.SupportSQLiteDatabase
import androidx.sqlite.db.SupportSQLiteOpenHelper
import androidx.sqlite.db.SupportSQLiteQuery
import androidx.sqlite.db.SupportSQLiteStatement
import java.util.concurrent.Callable
import java.util.concurrent.Executor
import kotlin.coroutines.CoroutineContext
import kotlin.reflect.KClass

annotation class Dao
annotation class Delete(val entity: KClass<*> = TODO())
annotation class Insert(val entity: KClass<*> = TODO(), val onConflict: Int = TODO())
annotation class Query(val value: String)
annotation class RawQuery(val observedEntities: Array<KClass<*>> = TODO())
annotation class Transaction
annotation class Update(val entity: KClass<*> = TODO(), val onConflict: Int = TODO())
annotation class Upsert(val entity: KClass<*> = TODO())

annotation class OnConflictStrategy {
    companion object {
        val ABORT: Int
        val IGNORE: Int
        val NONE: Int
        val REPLACE: Int
    }
}

annotation class AutoMigration(val from: Int, val to: Int, val spec: KClass<*> = TODO())
annotation class ColumnInfo(val name: String = TODO(), val index: Boolean = TODO(), val defaultValue: String = TODO())
annotation class Database(
    val entities: Array<KClass<*>> = TODO(),
    val views: Array<KClass<*>> = TODO(),
    val version: Int,
    val exportSchema: Boolean = TODO(),
    val autoMigrations: Array<AutoMigration> = TODO(),
)
annotation class Embedded(val prefix: String = TODO())
annotation class Entity(
    val tableName: String = TODO(),
    val indices: Array<Index> = TODO(),
    val primaryKeys: Array<String> = TODO(),
    val foreignKeys: Array<ForeignKey> = TODO(),
)
annotation class ForeignKey(
    val entity: KClass<*>,
    val parentColumns: Array<String>,
    val childColumns: Array<String>,
    val onDelete: Int = TODO(),
    val onUpdate: Int = TODO(),
)
annotation class Ignore
annotation class Index(vararg val value: String, val name: String = TODO(), val unique: Boolean = TODO())
annotation class PrimaryKey(val autoGenerate: Boolean = TODO())
annotation class TypeConverter
annotation class TypeConverters(vararg val value: KClass<*>)

object Room {
    fun <T : RoomDatabase> databaseBuilder(context: Context, klass: Class<T>, name: String?): RoomDatabase.Builder<T>
    fun <T : RoomDatabase> inMemoryDatabaseBuilder(context: Context, klass: Class<T>): RoomDatabase.Builder<T>
}

abstract class RoomDatabase {
    open val isOpen: Boolean
    open val openHelper: SupportSQLiteOpenHelper
    open val queryExecutor: Executor
    open val transactionExecutor: Executor
    open fun beginTransaction(): Unit
    abstract fun clearAllTables(): Unit
    open fun close(): Unit
    open fun compileStatement(sql: String): SupportSQLiteStatement
    open fun endTransaction(): Unit
    open fun inTransaction(): Boolean
    open fun query(query: String, args: Array<out Any?>?): Cursor
    open fun query(query: SupportSQLiteQuery, signal: CancellationSignal? = TODO()): Cursor
    open fun runInTransaction(body: Runnable): Unit
    open fun <V> runInTransaction(body: Callable<V>): V
    open fun setTransactionSuccessful(): Unit

    open class Builder<T : RoomDatabase> {
        open fun addCallback(callback: Callback): Builder<T>
        open fun addMigrations(vararg migrations: Migration): Builder<T>
        open fun addTypeConverter(typeConverter: Any): Builder<T>
        open fun allowMainThreadQueries(): Builder<T>
        open fun build(): T
        open fun createFromAsset(databaseFilePath: String): Builder<T>
        open fun fallbackToDestructiveMigration(dropAllTables: Boolean = TODO()): Builder<T>
        open fun openHelperFactory(factory: SupportSQLiteOpenHelper.Factory?): Builder<T>
        fun setQueryCoroutineContext(context: CoroutineContext): Builder<T>
        open fun setQueryExecutor(executor: Executor): Builder<T>
        open fun setTransactionExecutor(executor: Executor): Builder<T>
    }

    abstract class Callback {
        open fun onCreate(db: SupportSQLiteDatabase): Unit
        open fun onDestructiveMigration(db: SupportSQLiteDatabase): Unit
        open fun onOpen(db: SupportSQLiteDatabase): Unit
    }
}

suspend fun <R> RoomDatabase.withTransaction(block: suspend () -> R): R
