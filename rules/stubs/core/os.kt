package androidx.core.os

import android.os.Bundle
import android.os.Handler
import android.os.Looper
import android.os.PersistableBundle
import java.io.Serializable
import java.util.Locale

fun bundleOf(vararg pairs: Pair<String, Any?>): Bundle
fun persistableBundleOf(vararg pairs: Pair<String, Any?>): PersistableBundle
inline fun Handler.postAtTime(uptimeMillis: Long, token: Any? = TODO(), crossinline action: () -> Unit): Runnable
inline fun Handler.postDelayed(delayInMillis: Long, token: Any? = TODO(), crossinline action: () -> Unit): Runnable
inline fun <T> trace(sectionName: String, block: () -> T): T

object BundleCompat {
    fun <T> getParcelable(bundle: Bundle, key: String?, clazz: Class<T>): T?
    fun <T> getParcelableArrayList(bundle: Bundle, key: String?, clazz: Class<out T>): ArrayList<T>?
    fun <T : Serializable> getSerializable(bundle: Bundle, key: String?, clazz: Class<T>): T?
}

object HandlerCompat {
    fun createAsync(looper: Looper): Handler
}

class LocaleListCompat {
    val isEmpty: Boolean
    operator fun get(index: Int): Locale?
    fun size(): Int
    fun toLanguageTags(): String

    companion object {
        fun create(vararg localeList: Locale): LocaleListCompat
        fun forLanguageTags(list: String?): LocaleListCompat
        fun getAdjustedDefault(): LocaleListCompat
        fun getDefault(): LocaleListCompat
        fun getEmptyLocaleList(): LocaleListCompat
    }
}
