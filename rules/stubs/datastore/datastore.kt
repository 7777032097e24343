package androidx.datastore

import android.content.Context
import androidx.datastore.core.DataMigration
import androidx.datastore.core.DataStore
import androidx.datastore.core.Serializer
import androidx.datastore.core.handlers.ReplaceFileCorruptionHandler
import java.io.File
import kotlin.properties.ReadOnlyProperty
import kotlinx.coroutines.CoroutineScope

fun <T> dataStore(
    fileName: String,
    serializer: Serializer<T>,
    corruptionHandler: ReplaceFileCorruptionHandler<T>? = TODO(),
    produceMigrations: (Context) -> List<DataMigration<T>> = TODO(),
    scope: CoroutineScope = TODO(),
): ReadOnlyProperty<Context, DataStore<T>>
fun Context.dataStoreFile(fileName: String): File
