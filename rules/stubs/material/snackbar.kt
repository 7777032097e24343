package com.google.android.material.snackbar

import android.view.View

class Snackbar {
    val view: View
    fun dismiss(): Unit
    fun setAction(resId: Int, listener: View.OnClickListener?): Snackbar
    fun setAction(text: CharSequence?, listener: View.OnClickListener?): Snackbar
    fun show(): Unit

    companion object {
        val LENGTH_INDEFINITE: Int
        val LENGTH_LONG: Int
        val LENGTH_SHORT: Int
        fun make(view: View, resId: Int, duration: Int): Snackbar
        fun make(view: View, text: CharSequence, duration: Int): Snackbar
    }
}
