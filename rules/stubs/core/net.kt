package androidx.core.net

import android.net.Uri
import java.io.File

inline fun String.toUri(): Uri
inline fun File.toUri(): Uri
fun Uri.toFile(): File
