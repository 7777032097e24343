package androidx.lifecycle

import android.app.Application
import androidx.lifecycle.viewmodel.CreationExtras
import kotlin.reflect.KClass
import kotlinx.coroutines.CoroutineScope

abstract class ViewModel() {
    constructor(viewModelScope: CoroutineScope, vararg closeables: AutoCloseable)
    constructor(vararg closeables: AutoCloseable)

    open fun addCloseable(closeable: AutoCloseable): Unit
    fun addCloseable(key: String, closeable: AutoCloseable): Unit
    fun <T : AutoCloseable> getCloseable(key: String): T?
    protected open fun onCleared(): Unit
}

val ViewModel.viewModelScope: CoroutineScope

open class AndroidViewModel(application: Application) : ViewModel {
    open fun <T : Application> getApplication(): T
}

val AndroidViewModel.application: Application

open class ViewModelProvider {
    constructor(owner: ViewModelStoreOwner)
    constructor(owner: ViewModelStoreOwner, factory: Factory)
    constructor(store: ViewModelStore, factory: Factory, defaultCreationExtras: CreationExtras = TODO())

    open operator fun <T : ViewModel> get(modelClass: Class<T>): T
    operator fun <T : ViewModel> get(modelClass: KClass<T>): T
    open operator fun <T : ViewModel> get(key: String, modelClass: Class<T>): T

    interface Factory {
        fun <T : ViewModel> create(modelClass: Class<T>): T
        fun <T : ViewModel> create(modelClass: Class<T>, extras: CreationExtras): T
        fun <T : ViewModel> create(modelClass: KClass<T>, extras: CreationExtras): T
    }

    open class NewInstanceFactory : Factory
}

inline fun <reified VM : ViewModel> ViewModelProvider.get(): VM

open class ViewModelStore {
    fun clear(): Unit
}

interface ViewModelStoreOwner {
    val viewModelStore: ViewModelStore
}

interface HasDefaultViewModelProviderFactory {
    val defaultViewModelCreationExtras: CreationExtras
    val defaultViewModelProviderFactory: ViewModelProvider.Factory
}
