package androidx.compose.ui.platform

import android.content.Context
import android.content.res.Resources
import android.util.AttributeSet
import android.view.View
import android.view.ViewGroup
import androidx.compose.runtime.Composable
import androidx.compose.runtime.ProvidableCompositionLocal
import androidx.lifecycle.LifecycleOwner
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CoroutineDispatcher

val LocalConfiguration: ProvidableCompositionLocal<android.content.res.Configuration>
val LocalContext: ProvidableCompositionLocal<Context>
val LocalResources: ProvidableCompositionLocal<Resources>
val LocalView: ProvidableCompositionLocal<View>

abstract class AbstractComposeView(
    context: Context,
    attrs: AttributeSet? = TODO(),
    defStyleAttr: Int = TODO(),
) : ViewGroup {
    @Composable abstract fun Content(): Unit
    fun disposeComposition(): Unit
    fun setViewCompositionStrategy(strategy: ViewCompositionStrategy): Unit
}

class ComposeView(context: Context, attrs: AttributeSet? = TODO(), defStyleAttr: Int = TODO()) : AbstractComposeView {
    fun setContent(content: @Composable () -> Unit): Unit
}

interface ViewCompositionStrategy {
    object DisposeOnDetachedFromWindow : ViewCompositionStrategy
    object DisposeOnDetachedFromWindowOrReleasedFromPool : ViewCompositionStrategy
    class DisposeOnLifecycleDestroyed(lifecycleOwner: LifecycleOwner) : ViewCompositionStrategy
    object DisposeOnViewTreeLifecycleDestroyed : ViewCompositionStrategy
}

class AndroidUiDispatcher : CoroutineDispatcher {
    companion object {
        val CurrentThread: CoroutineContext
        val Main: CoroutineContext
    }
}
