package androidx.core.content

import android.content.BroadcastReceiver
import android.content.ContentProvider
import android.content.ContentValues
import android.content.Context
import android.content.Intent
import android.content.IntentFilter
import android.content.SharedPreferences
import android.content.res.ColorStateList
import android.content.res.TypedArray
import android.graphics.drawable.Drawable
import android.net.Uri
import android.os.Bundle
import android.os.Handler
import android.util.AttributeSet
import java.io.File
import java.io.Serializable
import java.util.concurrent.Executor

inline fun SharedPreferences.edit(commit: Boolean = TODO(), action: SharedPreferences.Editor.() -> Unit): Unit
inline fun <reified T : Any> Context.getSystemService(): T?
inline fun Context.withStyledAttributes(
    set: AttributeSet? = TODO(),
    attrs: IntArray,
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
    block: TypedArray.() -> Unit,
): Unit
inline fun Context.withStyledAttributes(resourceId: Int, attrs: IntArray, block: TypedArray.() -> Unit): Unit
fun contentValuesOf(vararg pairs: Pair<String, Any?>): ContentValues

object ContextCompat {
    val RECEIVER_EXPORTED: Int
    val RECEIVER_NOT_EXPORTED: Int
    fun checkSelfPermission(context: Context, permission: String): Int
    fun getColor(context: Context, id: Int): Int
    fun getColorStateList(context: Context, id: Int): ColorStateList?
    fun getDrawable(context: Context, id: Int): Drawable?
    fun getString(context: Context, resId: Int): String
    fun getDataDir(context: Context): File?
    fun getNoBackupFilesDir(context: Context): File?
    fun getExternalCacheDirs(context: Context): Array<File>
    fun getExternalFilesDirs(context: Context, type: String?): Array<File>
    fun getMainExecutor(context: Context): Executor
    fun <T> getSystemService(context: Context, serviceClass: Class<T>): T?
    fun registerReceiver(context: Context, receiver: BroadcastReceiver?, filter: IntentFilter, flags: Int): Intent?
    fun registerReceiver(
        context: Context,
        receiver: BroadcastReceiver?,
        filter: IntentFilter,
        broadcastPermission: String?,
        scheduler: Handler?,
        flags: Int,
    ): Intent?
    fun startActivity(context: Context, intent: Intent, options: Bundle?): Unit
    fun startForegroundService(context: Context, intent: Intent): Unit
}

open class FileProvider : ContentProvider {
    companion object {
        fun getUriForFile(context: Context, authority: String, file: File): Uri
        fun getUriForFile(context: Context, authority: String, file: File, displayName: String): Uri
    }
}

object IntentCompat {
    fun <T> getParcelableExtra(intent: Intent, name: String?, clazz: Class<T>): T?
    fun <T> getParcelableArrayListExtra(intent: Intent, name: String?, clazz: Class<out T>): ArrayList<T>?
    fun <T : Serializable> getSerializableExtra(intent: Intent, key: String?, clazz: Class<T>): T?
}

object PermissionChecker {
    val PERMISSION_DENIED: Int
    val PERMISSION_GRANTED: Int
    fun checkSelfPermission(context: Context, permission: String): Int
}
