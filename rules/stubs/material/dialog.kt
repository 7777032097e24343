package com.google.android.material.dialog

import android.content.Context
import androidx.appcompat.app.AlertDialog

open class MaterialAlertDialogBuilder(context: Context, overrideThemeResId: Int = TODO()) : AlertDialog.Builder
