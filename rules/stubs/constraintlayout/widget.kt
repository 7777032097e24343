package androidx.constraintlayout.widget

import android.content.Context
import android.util.AttributeSet
import android.view.ViewGroup

open class ConstraintLayout(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
    defStyleRes: Int = TODO(),
) : ViewGroup
