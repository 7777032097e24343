package androidx.core.content.res

import android.content.Context
import android.content.res.Resources
import android.content.res.TypedArray
import android.graphics.Typeface
import android.graphics.drawable.Drawable

inline fun <R> TypedArray.use(block: (TypedArray) -> R): R

object ResourcesCompat {
    val ID_NULL: Int
    fun getColor(res: Resources, id: Int, theme: Resources.Theme?): Int
    fun getDrawable(res: Resources, id: Int, theme: Resources.Theme?): Drawable?
    fun getFloat(res: Resources, id: Int): Float
    fun getFont(context: Context, id: Int): Typeface?
}
