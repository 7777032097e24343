package profiles

import java.io.File

class Disk(private val folder: File) {
    fun load(user: String) = read("$user.json")

    private fun read(name: String) = File(folder, name).readText()
}
