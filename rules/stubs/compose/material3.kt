package androidx.compose.material3

import android.content.Context

fun dynamicDarkColorScheme(context: Context): ColorScheme
fun dynamicLightColorScheme(context: Context): ColorScheme
