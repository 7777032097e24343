package coil.fetch

sealed class FetchResult

fun interface Fetcher {
    suspend fun fetch(): FetchResult?
}
