package profiles

import kotlinx.coroutines.delay

class Profiles(private val disk: Disk) {
    private val lock = Any()
    private var latest = ""

    suspend fun show(user: String): String {
        delay(100)
        return disk.load(user)
    }

    suspend fun remember(user: String) {
        synchronized(lock) {
            delay(100)
            latest = user
        }
    }
}
