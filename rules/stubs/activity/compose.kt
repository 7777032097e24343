package androidx.activity.compose

import android.app.Activity
import androidx.activity.ComponentActivity
import androidx.activity.OnBackPressedDispatcherOwner
import androidx.activity.result.ActivityResultLauncher
import androidx.activity.result.contract.ActivityResultContract
import androidx.compose.runtime.Composable
import androidx.compose.runtime.CompositionContext
import androidx.compose.runtime.ProvidableCompositionLocal

val LocalActivity: ProvidableCompositionLocal<Activity?>

object LocalOnBackPressedDispatcherOwner {
    val current: OnBackPressedDispatcherOwner?
}

fun ComponentActivity.setContent(parent: CompositionContext? = TODO(), content: @Composable () -> Unit): Unit
@Composable fun BackHandler(enabled: Boolean = TODO(), onBack: () -> Unit): Unit
@Composable fun ReportDrawn(): Unit
@Composable fun ReportDrawnAfter(block: suspend () -> Unit): Unit
@Composable fun ReportDrawnWhen(predicate: () -> Boolean): Unit
@Composable fun <I, O> rememberLauncherForActivityResult(
    contract: ActivityResultContract<I, O>,
    onResult: (O) -> Unit,
): ManagedActivityResultLauncher<I, O>

class ManagedActivityResultLauncher<I, O> : ActivityResultLauncher<I>
