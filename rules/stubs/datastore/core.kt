package androidx.datastore.core

import androidx.datastore.core.handlers.ReplaceFileCorruptionHandler
import java.io.File
import java.io.IOException
import java.io.InputStream
import java.io.OutputStream
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow

interface DataStore<T> {
    val data: Flow<T>
    suspend fun updateData(transform: suspend (T) -> T): T
}

object DataStoreFactory {
    fun <T> create(
        serializer: Serializer<T>,
        corruptionHandler: ReplaceFileCorruptionHandler<T>? = TODO(),
        migrations: List<DataMigration<T>> = TODO(),
        scope: CoroutineScope = TODO(),
        produceFile: () -> File,
    ): DataStore<T>
}

interface DataMigration<T> {
    suspend fun cleanUp(): Unit
    suspend fun migrate(currentData: T): T
    suspend fun shouldMigrate(currentData: T): Boolean
}

interface Serializer<T> {
    val defaultValue: T
    suspend fun readFrom(input: InputStream): T
    suspend fun writeTo(t: T, output: OutputStream): Unit
}

class CorruptionException(message: String, cause: Throwable? = TODO()) : IOException
