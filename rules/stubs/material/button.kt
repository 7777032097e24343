package com.google.android.material.button

import android.content.Context
import android.util.AttributeSet
import androidx.appcompat.widget.AppCompatButton

open class MaterialButton(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : AppCompatButton
