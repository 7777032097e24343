// Uses each declaration of the classpath tests' jar, so that whatever is read from a mutant of it gets resolved.
import sample.*
import sample.disk.Disk
import sample.parts.part

class Shelf : Store<String, Int>(listOf("a")), Disk.Callback {
    override suspend fun get(key: String) = load(key).size + load(1L, 2L).hashCode()

    override fun done() = watch { failed() }
}

suspend fun kotlin(store: Store<String, Id>, handler: Handler<Id>, state: State) {
    val id = store["key"] ?: Id(Store.LIMIT.toLong())
    store.size += store.use { it.load(id) } ?: store.name.length
    handler(if (store.isOpen) id else Id(id.number))
    store.attempt({ part(1) }) { part(platformType()) }
    with(Mode.valueOf("READ")) { id within { store.Cursor() } }
    Listener { ids, all -> ids.toList().größe + all.size }.changed(arrayOf(id), mapOf(Mode.WRITE to id))
    listOf(state, State.Empty, Mode.READ, store, id, Shelf()).forEach { if (it is State.Empty) it.toString() }
}

suspend fun java(disk: Disk<Int>) {
    disk.read(listOf(1), mutableListOf<Runnable>(), listOf(Disk.BLOCK)).key.length
    disk.each { it.toString() }
    Disk.write(ByteArray(1), 1, 2)
    if (disk < Disk<Int>("a", "b")) disk.inherited()
    listOf(disk, disk.Head(1), Disk.Kind.values()[0], Disk.Kind.SOLID, Disk.Size(1).bytes).map(Any::hashCode)
}

suspend fun builtins(names: MutableList<String>, sizes: Map<String, Long>, type: kotlin.reflect.KClass<*>) {
    for (index in 0..names.size - 1) names[index] = names[index] + sizes["a"]?.toInt() + type.simpleName
    for ((name, size) in sizes) if (size in 1L..2L) names.add(name.subSequence(0, 1).toString())
    Array(2) { IntArray(it) }.iterator().next()[0] += Throwable("a").message!!.length
}
