package shop

suspend fun checkOut() {
    kotlinx.coroutines.yield()
    pause()
}

fun pause() {
    Thread.sleep(100)
}
