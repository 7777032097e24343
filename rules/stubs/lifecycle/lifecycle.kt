package androidx.lifecycle

import android.app.Service
import android.view.View
import androidx.annotation.MainThread
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.StateFlow

abstract class Lifecycle {
    abstract val currentState: State
    open val currentStateFlow: StateFlow<State>
    @MainThread abstract fun addObserver(observer: LifecycleObserver): Unit
    @MainThread abstract fun removeObserver(observer: LifecycleObserver): Unit

    enum class Event {
        ON_CREATE, ON_START, ON_RESUME, ON_PAUSE, ON_STOP, ON_DESTROY, ON_ANY;

        val targetState: State
    }

    enum class State {
        DESTROYED, INITIALIZED, CREATED, STARTED, RESUMED;

        fun isAtLeast(state: State): Boolean
    }
}

open class LifecycleRegistry(provider: LifecycleOwner) : Lifecycle {
    override var currentState: Lifecycle.State
    open fun handleLifecycleEvent(event: Lifecycle.Event): Unit
}

interface LifecycleOwner {
    val lifecycle: Lifecycle
}

class ProcessLifecycleOwner : LifecycleOwner {
    companion object {
        fun get(): LifecycleOwner
    }
}

open class LifecycleService : Service, LifecycleOwner

interface LifecycleObserver

interface DefaultLifecycleObserver : LifecycleObserver {
    fun onCreate(owner: LifecycleOwner): Unit
    fun onStart(owner: LifecycleOwner): Unit
    fun onResume(owner: LifecycleOwner): Unit
    fun onPause(owner: LifecycleOwner): Unit
    fun onStop(owner: LifecycleOwner): Unit
    fun onDestroy(owner: LifecycleOwner): Unit
}

fun interface LifecycleEventObserver : LifecycleObserver {
    fun onStateChanged(source: LifecycleOwner, event: Lifecycle.Event): Unit
}

fun View.findViewTreeLifecycleOwner(): LifecycleOwner?
fun View.setViewTreeLifecycleOwner(lifecycleOwner: LifecycleOwner?): Unit

abstract class LifecycleCoroutineScope : CoroutineScope {
    fun launchWhenCreated(block: suspend CoroutineScope.() -> Unit): Job
    fun launchWhenResumed(block: suspend CoroutineScope.() -> Unit): Job
    fun launchWhenStarted(block: suspend CoroutineScope.() -> Unit): Job
}

val Lifecycle.coroutineScope: LifecycleCoroutineScope
val Lifecycle.eventFlow: Flow<Lifecycle.Event>
val LifecycleOwner.lifecycleScope: LifecycleCoroutineScope
fun <T> Flow<T>.flowWithLifecycle(lifecycle: Lifecycle, minActiveState: Lifecycle.State = TODO()): Flow<T>

suspend fun Lifecycle.repeatOnLifecycle(state: Lifecycle.State, block: suspend CoroutineScope.() -> Unit): Unit
suspend fun <T> Lifecycle.whenCreated(block: suspend CoroutineScope.() -> T): T
suspend fun <T> Lifecycle.whenResumed(block: suspend CoroutineScope.() -> T): T
suspend fun <T> Lifecycle.whenStarted(block: suspend CoroutineScope.() -> T): T
suspend inline fun <R> Lifecycle.withCreated(crossinline block: () -> R): R
suspend inline fun <R> Lifecycle.withResumed(crossinline block: () -> R): R
suspend inline fun <R> Lifecycle.withStarted(crossinline block: () -> R): R

suspend fun LifecycleOwner.repeatOnLifecycle(state: Lifecycle.State, block: suspend CoroutineScope.() -> Unit): Unit
suspend fun <T> LifecycleOwner.whenCreated(block: suspend CoroutineScope.() -> T): T
suspend fun <T> LifecycleOwner.whenResumed(block: suspend CoroutineScope.() -> T): T
suspend fun <T> LifecycleOwner.whenStarted(block: suspend CoroutineScope.() -> T): T
suspend inline fun <R> LifecycleOwner.withCreated(crossinline block: () -> R): R
suspend inline fun <R> LifecycleOwner.withResumed(crossinline block: () -> R): R
suspend inline fun <R> LifecycleOwner.withStarted(crossinline block: () -> R): R
