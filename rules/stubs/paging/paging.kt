package androidx.paging

import androidx.lifecycle.Lifecycle
import androidx.recyclerview.widget.DiffUtil
import androidx.recyclerview.widget.RecyclerView
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.Flow

class Pager<Key : Any, Value : Any> {
    constructor(config: PagingConfig, initialKey: Key? = TODO(), pagingSourceFactory: () -> PagingSource<Key, Value>)
    constructor(
        config: PagingConfig,
        initialKey: Key? = TODO(),
        remoteMediator: RemoteMediator<Key, Value>?,
        pagingSourceFactory: () -> PagingSource<Key, Value>,
    )

    val flow: Flow<PagingData<Value>>
}

class PagingConfig(
    val pageSize: Int,
    val prefetchDistance: Int = TODO(),
    val enablePlaceholders: Boolean = TODO(),
    val initialLoadSize: Int = TODO(),
    val maxSize: Int = TODO(),
    val jumpThreshold: Int = TODO(),
)

class PagingData<T : Any> {
    companion object {
        fun <T : Any> empty(): PagingData<T>
        fun <T : Any> from(data: List<T>): PagingData<T>
    }
}

fun <T : Any> Flow<PagingData<T>>.cachedIn(scope: CoroutineScope): Flow<PagingData<T>>
fun <T : Any> PagingData<T>.filter(predicate: suspend (T) -> Boolean): PagingData<T>
fun <T : Any, R : Any> PagingData<T>.flatMap(transform: suspend (T) -> Iterable<R>): PagingData<R>
fun <T : Any, R : Any> PagingData<T>.map(transform: suspend (T) -> R): PagingData<R>

abstract class PagingSource<Key : Any, Value : Any> {
    val invalid: Boolean
    abstract fun getRefreshKey(state: PagingState<Key, Value>): Key?
    fun invalidate(): Unit
    abstract suspend fun load(params: LoadParams<Key>): LoadResult<Key, Value>
    fun registerInvalidatedCallback(onInvalidatedCallback: () -> Unit): Unit
    fun unregisterInvalidatedCallback(onInvalidatedCallback: () -> Unit): Unit

    sealed class LoadParams<Key : Any> {
        val key: Key?
        val loadSize: Int

        class Append<Key : Any> : LoadParams<Key>
        class Prepend<Key : Any> : LoadParams<Key>
        class Refresh<Key : Any> : LoadParams<Key>
    }

    sealed class LoadResult<Key : Any, Value : Any> {
        data class Error<Key : Any, Value : Any>(val throwable: Throwable) : LoadResult<Key, Value>
        class Invalid<Key : Any, Value : Any> : LoadResult<Key, Value>
        data class Page<Key : Any, Value : Any>(
            val data: List<Value>,
            val prevKey: Key?,
            val nextKey: Key?,
            val itemsBefore: Int = TODO(),
            val itemsAfter: Int = TODO(),
        ) : LoadResult<Key, Value>
    }
}

class PagingState<Key : Any, Value : Any> {
    val anchorPosition: Int?
    val config: PagingConfig
    val pages: List<PagingSource.LoadResult.Page<Key, Value>>
    fun closestItemToPosition(anchorPosition: Int): Value?
    fun closestPageToPosition(anchorPosition: Int): PagingSource.LoadResult.Page<Key, Value>?
    fun firstItemOrNull(): Value?
    fun lastItemOrNull(): Value?
}

abstract class RemoteMediator<Key : Any, Value : Any> {
    open suspend fun initialize(): InitializeAction
    abstract suspend fun load(loadType: LoadType, state: PagingState<Key, Value>): MediatorResult

    enum class InitializeAction { LAUNCH_INITIAL_REFRESH, SKIP_INITIAL_REFRESH }

    sealed class MediatorResult {
        class Error(val throwable: Throwable) : MediatorResult
        class Success(val endOfPaginationReached: Boolean) : MediatorResult
    }
}

abstract class DataSource<Key : Any, Value : Any> {
    abstract class Factory<Key : Any, Value : Any>
}

enum class LoadType { APPEND, PREPEND, REFRESH }

sealed class LoadState {
    val endOfPaginationReached: Boolean

    class Error(val error: Throwable) : LoadState
    object Loading : LoadState
    class NotLoading(endOfPaginationReached: Boolean) : LoadState
}

class CombinedLoadStates {
    val append: LoadState
    val prepend: LoadState
    val refresh: LoadState
}

abstract class PagingDataAdapter<T : Any, VH : RecyclerView.ViewHolder>(
    diffCallback: DiffUtil.ItemCallback<T>,
) : RecyclerView.Adapter<VH> {
    val loadStateFlow: Flow<CombinedLoadStates>
    protected fun getItem(position: Int): T?
    fun refresh(): Unit
    fun retry(): Unit
    suspend fun submitData(pagingData: PagingData<T>): Unit
    fun submitData(lifecycle: Lifecycle, pagingData: PagingData<T>): Unit
}
