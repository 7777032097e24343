package androidx.compose.runtime.livedata

import androidx.compose.runtime.Composable
import androidx.compose.runtime.State
import androidx.lifecycle.LiveData

@Composable fun <T> LiveData<T>.observeAsState(): State<T?>
@Composable fun <R, T : R> LiveData<T>.observeAsState(initial: R): State<R>
