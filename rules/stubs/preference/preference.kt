package androidx.preference

import android.content.Context
import android.content.SharedPreferences
import android.os.Bundle
import android.util.AttributeSet
import androidx.fragment.app.Fragment

open class Preference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) {
    val context: Context
    var isEnabled: Boolean
    var isPersistent: Boolean
    var isVisible: Boolean
    var key: String?
    var onPreferenceChangeListener: OnPreferenceChangeListener?
    var onPreferenceClickListener: OnPreferenceClickListener?
    val parent: PreferenceGroup?
    val sharedPreferences: SharedPreferences?
    var summary: CharSequence?
    var title: CharSequence?
    open fun callChangeListener(newValue: Any?): Boolean
    protected open fun notifyChanged(): Unit
    protected open fun onClick(): Unit
    open fun setDefaultValue(defaultValue: Any?): Unit
    open fun setOnPreferenceChangeListener(listener: OnPreferenceChangeListener?): Unit
    open fun setOnPreferenceClickListener(listener: OnPreferenceClickListener?): Unit
    open fun setSummary(summaryResId: Int): Unit
    open fun setTitle(titleResId: Int): Unit

    fun interface OnPreferenceChangeListener {
        fun onPreferenceChange(preference: Preference, newValue: Any?): Boolean
    }

    fun interface OnPreferenceClickListener {
        fun onPreferenceClick(preference: Preference): Boolean
    }
}

abstract class PreferenceGroup(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : Preference {
    val preferenceCount: Int
    open fun addPreference(preference: Preference): Boolean
    open fun <T : Preference> findPreference(key: CharSequence): T?
    open fun getPreference(index: Int): Preference
    open fun removeAll(): Unit
    open fun removePreference(preference: Preference): Boolean
}

inline fun PreferenceGroup.forEach(action: (Preference) -> Unit): Unit
inline fun PreferenceGroup.forEachIndexed(action: (Int, Preference) -> Unit): Unit

open class PreferenceCategory(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : PreferenceGroup
class PreferenceScreen : PreferenceGroup
abstract class DialogPreference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : Preference

open class EditTextPreference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : DialogPreference {
    var text: String?
}

open class ListPreference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : DialogPreference {
    var entries: Array<out CharSequence>
    var entryValues: Array<out CharSequence>
    var value: String?
}

abstract class TwoStatePreference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : Preference {
    var isChecked: Boolean
}

open class CheckBoxPreference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : TwoStatePreference
open class SwitchPreference(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : TwoStatePreference
open class SwitchPreferenceCompat(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : TwoStatePreference

abstract class PreferenceFragmentCompat : Fragment {
    val preferenceManager: PreferenceManager
    var preferenceScreen: PreferenceScreen
    open fun addPreferencesFromResource(preferencesResId: Int): Unit
    open fun <T : Preference> findPreference(key: CharSequence): T?
    abstract fun onCreatePreferences(savedInstanceState: Bundle?, rootKey: String?): Unit
    open fun onDisplayPreferenceDialog(preference: Preference): Unit
    open fun onPreferenceTreeClick(preference: Preference): Boolean
    open fun setPreferencesFromResource(preferencesResId: Int, key: String?): Unit
}

open class PreferenceManager {
    val sharedPreferences: SharedPreferences?
    open fun createPreferenceScreen(context: Context): PreferenceScreen

    companion object {
        fun getDefaultSharedPreferences(context: Context): SharedPreferences
    }
}
