@file:JvmName("Samples")

package sample.café

import kotlinx.coroutines.*
import kotlin.time.Duration as Time

/** A /* nested */ comment. */
typealias Loader<T> = suspend (id: Int) -> T

sealed interface State {
    data class Ready(val items: List<String>) : State
    data object Empty : State
}

enum class Level(val weight: Int) {
    LOW(1),
    HIGH(2) {
        override fun toString() = "high: $weight"
    };
}

class Store<T : Any> @Inject constructor(
    private val scope: CoroutineScope,
    private val load: Loader<T> = { error("none") },
) : Base(scope), CoroutineScope by scope {
    var size = 0
        private set

    val label: String
        get() = """
            ${size + 1} items, "${names.joinToString { "<$it>" }}"
        """

    @Throws(Exception::class)
    suspend fun refresh(ids: IntArray): Map<Int, T>? {
        val jobs = ids.map { id -> async<T> { load(id) } }
        outer@ for ((index, job) in jobs.withIndex()) {
            try {
                if (index > 3) break@outer else size += job.await().hashCode()
            } finally {
                println('\n')
            }
        }
        return when (val state = current()) {
            is State.Ready if state.items.isEmpty() -> null
            else -> emptyMap()
        }
    }

    companion object {
        const val LIMIT = 0x10L
    }
}

val List<State>.ready get() = filterIsInstance<State.Ready>()

fun <T> Store<T>.watch() = object : Listener {
    override fun changed() {
        launch(start = CoroutineStart.LAZY) { refresh(intArrayOf(1, -2)) ?: return@launch }
    }
}
