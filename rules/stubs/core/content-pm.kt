package androidx.core.content.pm

import android.content.pm.PackageInfo

object PackageInfoCompat {
    fun getLongVersionCode(info: PackageInfo): Long
}
