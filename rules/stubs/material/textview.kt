package com.google.android.material.textview

import android.content.Context
import android.util.AttributeSet
import androidx.appcompat.widget.AppCompatTextView

open class MaterialTextView(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
) : AppCompatTextView
