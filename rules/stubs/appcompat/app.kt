package androidx.appcompat.app

import android.app.Dialog
import android.content.Context
import android.content.DialogInterface
import android.view.View
import android.widget.Button
import androidx.appcompat.widget.Toolbar
import androidx.core.os.LocaleListCompat
import androidx.fragment.app.DialogFragment
import androidx.fragment.app.FragmentActivity

open class AppCompatActivity(contentLayoutId: Int = TODO()) : FragmentActivity {
    open val delegate: AppCompatDelegate
    open val supportActionBar: ActionBar?
    open fun onSupportNavigateUp(): Boolean
    open fun setSupportActionBar(toolbar: Toolbar?): Unit
}

abstract class ActionBar {
    var subtitle: CharSequence?
    var title: CharSequence?
    abstract fun hide(): Unit
    abstract fun setDisplayHomeAsUpEnabled(showHomeAsUp: Boolean): Unit
    abstract fun setDisplayShowTitleEnabled(showTitle: Boolean): Unit
    open fun setHomeAsUpIndicator(resId: Int): Unit
    abstract fun setTitle(resId: Int): Unit
    abstract fun show(): Unit
}

abstract class AppCompatDelegate {
    var localNightMode: Int

    companion object {
        val MODE_NIGHT_FOLLOW_SYSTEM: Int
        val MODE_NIGHT_NO: Int
        val MODE_NIGHT_YES: Int
        fun getApplicationLocales(): LocaleListCompat
        fun getDefaultNightMode(): Int
        fun setApplicationLocales(locales: LocaleListCompat): Unit
        fun setDefaultNightMode(mode: Int): Unit
    }
}

open class AppCompatDialog(context: Context, theme: Int = TODO()) : Dialog

open class AppCompatDialogFragment(contentLayoutId: Int = TODO()) : DialogFragment

open class AlertDialog : AppCompatDialog {
    open fun getButton(whichButton: Int): Button

    open class Builder(context: Context, themeResId: Int = TODO()) {
        open fun create(): AlertDialog
        open fun setCancelable(cancelable: Boolean): Builder
        open fun setItems(items: Array<out CharSequence>?, listener: DialogInterface.OnClickListener?): Builder
        open fun setMessage(message: CharSequence?): Builder
        open fun setMessage(messageId: Int): Builder
        open fun setNegativeButton(text: CharSequence?, listener: DialogInterface.OnClickListener?): Builder
        open fun setNegativeButton(textId: Int, listener: DialogInterface.OnClickListener?): Builder
        open fun setNeutralButton(text: CharSequence?, listener: DialogInterface.OnClickListener?): Builder
        open fun setNeutralButton(textId: Int, listener: DialogInterface.OnClickListener?): Builder
        open fun setOnCancelListener(listener: DialogInterface.OnCancelListener?): Builder
        open fun setOnDismissListener(listener: DialogInterface.OnDismissListener?): Builder
        open fun setPositiveButton(text: CharSequence?, listener: DialogInterface.OnClickListener?): Builder
        open fun setPositiveButton(textId: Int, listener: DialogInterface.OnClickListener?): Builder
        open fun setTitle(title: CharSequence?): Builder
        open fun setTitle(titleId: Int): Builder
        open fun setView(layoutResId: Int): Builder
        open fun setView(view: View?): Builder
        open fun show(): AlertDialog
    }
}
