package androidx.paging.compose

import androidx.compose.runtime.Composable
import androidx.paging.CombinedLoadStates
import androidx.paging.PagingData
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.flow.Flow

class LazyPagingItems<T : Any> {
    val itemCount: Int
    val loadState: CombinedLoadStates
    operator fun get(index: Int): T?
    fun peek(index: Int): T?
    fun refresh(): Unit
    fun retry(): Unit
}

@Composable fun <T : Any> Flow<PagingData<T>>.collectAsLazyPagingItems(
    context: CoroutineContext = TODO(),
): LazyPagingItems<T>
fun <T : Any> LazyPagingItems<T>.itemKey(key: ((T) -> Any)? = TODO()): (Int) -> Any
