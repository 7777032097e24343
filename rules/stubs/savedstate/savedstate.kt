package androidx.savedstate

import android.os.Bundle
import androidx.lifecycle.LifecycleOwner

class SavedStateRegistry {
    val isRestored: Boolean
    fun consumeRestoredStateForKey(key: String): Bundle?
    fun registerSavedStateProvider(key: String, provider: SavedStateProvider): Unit
    fun unregisterSavedStateProvider(key: String): Unit

    fun interface SavedStateProvider {
        fun saveState(): Bundle
    }
}

interface SavedStateRegistryOwner : LifecycleOwner {
    val savedStateRegistry: SavedStateRegistry
}
