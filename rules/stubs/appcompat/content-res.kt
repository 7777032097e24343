package androidx.appcompat.content.res

import android.content.Context
import android.content.res.ColorStateList
import android.graphics.drawable.Drawable

object AppCompatResources {
    fun getColorStateList(context: Context, resId: Int): ColorStateList
    fun getDrawable(context: Context, resId: Int): Drawable?
}
