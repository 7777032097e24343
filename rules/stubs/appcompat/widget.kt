package androidx.appcompat.widget

import android.content.Context
import android.util.AttributeSet
import android.view.Menu
import android.view.MenuItem
import android.view.View
import android.view.ViewGroup
import android.widget.Button
import android.widget.CheckBox
import android.widget.CompoundButton
import android.widget.EditText
import android.widget.ImageButton
import android.widget.ImageView
import android.widget.TextView

open class AppCompatButton(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : Button
open class AppCompatCheckBox(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : CheckBox
open class AppCompatEditText(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : EditText
open class AppCompatImageButton(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
) : ImageButton
open class AppCompatImageView(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : ImageView
open class AppCompatTextView(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : TextView
open class SwitchCompat(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : CompoundButton

open class Toolbar(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : ViewGroup {
    val menu: Menu
    var subtitle: CharSequence?
    var title: CharSequence?
    open fun inflateMenu(resId: Int): Unit
    open fun setNavigationOnClickListener(listener: View.OnClickListener?): Unit
    open fun setOnMenuItemClickListener(listener: OnMenuItemClickListener?): Unit

    fun interface OnMenuItemClickListener {
        fun onMenuItemClick(item: MenuItem): Boolean
    }
}
