package androidx.activity

import android.app.Activity
import android.content.Intent
import android.content.res.Resources
import androidx.activity.result.ActivityResultCaller
import androidx.activity.result.ActivityResultRegistry
import androidx.annotation.MainThread
import androidx.core.util.Consumer
import androidx.core.view.MenuHost
import androidx.lifecycle.LifecycleOwner
import androidx.lifecycle.ViewModel
import androidx.lifecycle.ViewModelProvider
import androidx.lifecycle.ViewModelStoreOwner
import androidx.lifecycle.viewmodel.CreationExtras
import androidx.savedstate.SavedStateRegistryOwner

open class ComponentActivity(
    contentLayoutId: Int = TODO(),
) :
    Activity,
    ActivityResultCaller,
    LifecycleOwner,
    MenuHost,
    OnBackPressedDispatcherOwner,
    SavedStateRegistryOwner,
    ViewModelStoreOwner {
    val activityResultRegistry: ActivityResultRegistry
    open val defaultViewModelProviderFactory: ViewModelProvider.Factory
    fun addOnNewIntentListener(listener: Consumer<Intent>): Unit
    fun removeOnNewIntentListener(listener: Consumer<Intent>): Unit
    fun addOnUserLeaveHintListener(listener: Runnable): Unit
    fun removeOnUserLeaveHintListener(listener: Runnable): Unit
}

fun ComponentActivity.enableEdgeToEdge(
    statusBarStyle: SystemBarStyle = TODO(),
    navigationBarStyle: SystemBarStyle = TODO(),
): Unit
inline fun <reified VM : ViewModel> ComponentActivity.viewModels(
    noinline extrasProducer: (() -> CreationExtras)? = TODO(),
    noinline factoryProducer: (() -> ViewModelProvider.Factory)? = TODO(),
): Lazy<VM>

class SystemBarStyle {
    companion object {
        fun auto(lightScrim: Int, darkScrim: Int, detectDarkMode: (Resources) -> Boolean = TODO()): SystemBarStyle
        fun dark(scrim: Int): SystemBarStyle
        fun light(scrim: Int, darkScrim: Int): SystemBarStyle
    }
}

abstract class OnBackPressedCallback(enabled: Boolean) {
    var isEnabled: Boolean
    @MainThread abstract fun handleOnBackPressed(): Unit
    fun remove(): Unit
}

class OnBackPressedDispatcher {
    fun addCallback(onBackPressedCallback: OnBackPressedCallback): Unit
    fun addCallback(owner: LifecycleOwner, onBackPressedCallback: OnBackPressedCallback): Unit
    fun hasEnabledCallbacks(): Boolean
    fun onBackPressed(): Unit
}

fun OnBackPressedDispatcher.addCallback(
    owner: LifecycleOwner? = TODO(),
    enabled: Boolean = TODO(),
    onBackPressed: OnBackPressedCallback.() -> Unit,
): OnBackPressedCallback

interface OnBackPressedDispatcherOwner : LifecycleOwner {
    val onBackPressedDispatcher: OnBackPressedDispatcher
}
