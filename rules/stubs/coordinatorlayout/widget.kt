package androidx.coordinatorlayout.widget

import android.content.Context
import android.util.AttributeSet
import android.view.ViewGroup

open class CoordinatorLayout(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : ViewGroup
