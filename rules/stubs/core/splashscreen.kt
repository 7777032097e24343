package androidx.core.splashscreen

import android.app.Activity

class SplashScreen {
    fun setKeepOnScreenCondition(condition: KeepOnScreenCondition): Unit

    fun interface KeepOnScreenCondition {
        fun shouldKeepOnScreen(): Boolean
    }

    companion object {
        fun Activity.installSplashScreen(): SplashScreen
    }
}
