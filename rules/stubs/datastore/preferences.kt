package androidx.datastore.preferences

import android.content.Context
import androidx.datastore.core.DataMigration
import androidx.datastore.core.DataStore
import androidx.datastore.core.handlers.ReplaceFileCorruptionHandler
import androidx.datastore.preferences.core.Preferences
import java.io.File
import kotlin.properties.ReadOnlyProperty
import kotlinx.coroutines.CoroutineScope

fun preferencesDataStore(
    name: String,
    corruptionHandler: ReplaceFileCorruptionHandler<Preferences>? = TODO(),
    produceMigrations: (Context) -> List<DataMigration<Preferences>> = TODO(),
    scope: CoroutineScope = TODO(),
): ReadOnlyProperty<Context, DataStore<Preferences>>
fun Context.preferencesDataStoreFile(name: String): File
fun SharedPreferencesMigration(
    context: Context,
    sharedPreferencesName: String,
    keysToMigrate: Set<String> = TODO(),
): DataMigration<Preferences>
