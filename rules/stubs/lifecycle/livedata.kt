package androidx.lifecycle

import androidx.annotation.MainThread
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.DisposableHandle
import kotlinx.coroutines.flow.Flow

abstract class LiveData<T>() {
    constructor(value: T)

    val isInitialized: Boolean
    open val value: T?
    open fun getValue(): T?
    open fun hasActiveObservers(): Boolean
    open fun hasObservers(): Boolean
    @MainThread open fun observe(owner: LifecycleOwner, observer: Observer<in T>): Unit
    @MainThread open fun observeForever(observer: Observer<in T>): Unit
    @MainThread open fun removeObserver(observer: Observer<in T>): Unit
    @MainThread open fun removeObservers(owner: LifecycleOwner): Unit
    protected open fun onActive(): Unit
    protected open fun onInactive(): Unit
    protected open fun postValue(value: T): Unit
    protected open fun setValue(value: T): Unit
}

open class MutableLiveData<T>() : LiveData<T> {
    constructor(value: T)

    override var value: T?
    public override fun postValue(value: T): Unit
    public override fun setValue(value: T): Unit
}

open class MediatorLiveData<T>() : MutableLiveData<T> {
    constructor(value: T)

    @MainThread open fun <S> addSource(source: LiveData<S>, onChanged: Observer<in S>): Unit
    @MainThread open fun <S> removeSource(toRemove: LiveData<S>): Unit
}

fun interface Observer<T> {
    fun onChanged(value: T): Unit
}

interface LiveDataScope<T> {
    val latestValue: T?
    suspend fun emit(value: T): Unit
    suspend fun emitSource(source: LiveData<T>): DisposableHandle
}

fun <T> liveData(
    context: CoroutineContext = TODO(),
    timeoutInMs: Long = TODO(),
    block: suspend LiveDataScope<T>.() -> Unit,
): LiveData<T>
fun <T> Flow<T>.asLiveData(context: CoroutineContext = TODO(), timeoutInMs: Long = TODO()): LiveData<T>
fun <T> LiveData<T>.asFlow(): Flow<T>
fun <T> LiveData<T>.distinctUntilChanged(): LiveData<T>
fun <X, Y> LiveData<X>.map(transform: (X) -> Y): LiveData<Y>
fun <X, Y> LiveData<X>.switchMap(transform: (X) -> LiveData<Y>?): LiveData<Y>
