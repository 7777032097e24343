package androidx.lifecycle.viewmodel

import androidx.lifecycle.ViewModel
import androidx.lifecycle.ViewModelProvider

abstract class CreationExtras {
    abstract operator fun <T> get(key: Key<T>): T?

    interface Key<T>

    object Empty : CreationExtras
}

class MutableCreationExtras(initialExtras: CreationExtras = TODO()) : CreationExtras {
    operator fun <T> set(key: CreationExtras.Key<T>, t: T): Unit
}

class InitializerViewModelFactoryBuilder {
    fun build(): ViewModelProvider.Factory
}

inline fun viewModelFactory(builder: InitializerViewModelFactoryBuilder.() -> Unit): ViewModelProvider.Factory
inline fun <reified VM : ViewModel> InitializerViewModelFactoryBuilder.initializer(
    noinline initializer: CreationExtras.() -> VM,
): Unit
