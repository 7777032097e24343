package androidx.core.graphics.drawable

import android.content.Context
import android.content.res.Resources
import android.graphics.Bitmap
import android.graphics.drawable.BitmapDrawable
import android.graphics.drawable.ColorDrawable
import android.graphics.drawable.Drawable
import android.net.Uri

fun Drawable.toBitmap(width: Int = TODO(), height: Int = TODO(), config: Bitmap.Config? = TODO()): Bitmap
fun Drawable.toBitmapOrNull(width: Int = TODO(), height: Int = TODO(), config: Bitmap.Config? = TODO()): Bitmap?
inline fun Bitmap.toDrawable(resources: Resources): BitmapDrawable
inline fun Int.toDrawable(): ColorDrawable

object DrawableCompat {
    fun setTint(drawable: Drawable, tint: Int): Unit
    fun wrap(drawable: Drawable): Drawable
}

class IconCompat {
    companion object {
        fun createWithAdaptiveBitmap(bits: Bitmap): IconCompat
        fun createWithBitmap(bits: Bitmap): IconCompat
        fun createWithContentUri(uri: Uri): IconCompat
        fun createWithResource(context: Context, resId: Int): IconCompat
    }
}
