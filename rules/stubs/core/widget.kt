package androidx.core.widget

import android.text.Editable
import android.text.TextWatcher
import android.widget.TextView

inline fun TextView.doAfterTextChanged(crossinline action: (Editable?) -> Unit): TextWatcher
inline fun TextView.doBeforeTextChanged(crossinline action: (CharSequence?, Int, Int, Int) -> Unit): TextWatcher
inline fun TextView.doOnTextChanged(crossinline action: (CharSequence?, Int, Int, Int) -> Unit): TextWatcher
inline fun TextView.addTextChangedListener(
    crossinline beforeTextChanged: (CharSequence?, Int, Int, Int) -> Unit = TODO(),
    crossinline onTextChanged: (CharSequence?, Int, Int, Int) -> Unit = TODO(),
    crossinline afterTextChanged: (Editable?) -> Unit = TODO(),
): TextWatcher
