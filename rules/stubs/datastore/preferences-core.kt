package androidx.datastore.preferences.core

import androidx.datastore.core.DataMigration
import androidx.datastore.core.DataStore
import androidx.datastore.core.handlers.ReplaceFileCorruptionHandler
import java.io.File
import kotlinx.coroutines.CoroutineScope

abstract class Preferences {
    abstract fun asMap(): Map<Key<*>, Any>
    abstract operator fun <T> contains(key: Key<T>): Boolean
    abstract operator fun <T> get(key: Key<T>): T?
    fun toMutablePreferences(): MutablePreferences
    fun toPreferences(): Preferences

    class Key<T> {
        val name: String
        infix fun to(value: T): Pair<T>
    }

    class Pair<T>
}

class MutablePreferences : Preferences {
    fun clear(): Unit
    operator fun minusAssign(key: Preferences.Key<*>): Unit
    operator fun plusAssign(pair: Preferences.Pair<*>): Unit
    operator fun plusAssign(prefs: Preferences): Unit
    fun putAll(vararg pairs: Preferences.Pair<*>): Unit
    fun <T> remove(key: Preferences.Key<T>): T
    operator fun <T> set(key: Preferences.Key<T>, value: T): Unit
}

object PreferenceDataStoreFactory {
    fun create(
        corruptionHandler: ReplaceFileCorruptionHandler<Preferences>? = TODO(),
        migrations: List<DataMigration<Preferences>> = TODO(),
        scope: CoroutineScope = TODO(),
        produceFile: () -> File,
    ): DataStore<Preferences>
    fun createWithPath(
        corruptionHandler: ReplaceFileCorruptionHandler<Preferences>? = TODO(),
        migrations: List<DataMigration<Preferences>> = TODO(),
        scope: CoroutineScope = TODO(),
        produceFile: () -> okio.Path,
    ): DataStore<Preferences>
}

suspend fun DataStore<Preferences>.edit(transform: suspend (MutablePreferences) -> Unit): Preferences

fun emptyPreferences(): Preferences
fun mutablePreferencesOf(vararg pairs: Preferences.Pair<*>): MutablePreferences
fun preferencesOf(vararg pairs: Preferences.Pair<*>): Preferences

fun booleanPreferencesKey(name: String): Preferences.Key<Boolean>
fun byteArrayPreferencesKey(name: String): Preferences.Key<ByteArray>
fun doublePreferencesKey(name: String): Preferences.Key<Double>
fun floatPreferencesKey(name: String): Preferences.Key<Float>
fun intPreferencesKey(name: String): Preferences.Key<Int>
fun longPreferencesKey(name: String): Preferences.Key<Long>
fun stringPreferencesKey(name: String): Preferences.Key<String>
fun stringSetPreferencesKey(name: String): Preferences.Key<Set<String>>
