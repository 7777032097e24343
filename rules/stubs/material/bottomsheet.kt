package com.google.android.material.bottomsheet

import android.content.Context
import androidx.appcompat.app.AppCompatDialog
import androidx.appcompat.app.AppCompatDialogFragment

open class BottomSheetDialog(context: Context, theme: Int = TODO()) : AppCompatDialog
open class BottomSheetDialogFragment(contentLayoutId: Int = TODO()) : AppCompatDialogFragment
