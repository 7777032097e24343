package androidx.compose.ui.viewinterop

import android.content.Context
import android.view.View
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier

val NoOpUpdate: View.() -> Unit

@Composable fun <T : View> AndroidView(
    factory: (Context) -> T,
    modifier: Modifier = TODO(),
    update: (T) -> Unit = TODO(),
): Unit
@Composable fun <T : View> AndroidView(
    factory: (Context) -> T,
    modifier: Modifier = TODO(),
    onReset: ((T) -> Unit)? = TODO(),
    onRelease: (T) -> Unit = TODO(),
    update: (T) -> Unit = TODO(),
): Unit
