package androidx.activity.result

import android.app.PendingIntent
import android.content.Intent
import android.content.IntentSender
import androidx.activity.result.contract.ActivityResultContract
import androidx.activity.result.contract.ActivityResultContracts
import androidx.core.app.ActivityOptionsCompat
import androidx.lifecycle.LifecycleOwner

class ActivityResult(val resultCode: Int, val data: Intent?)

fun interface ActivityResultCallback<O> {
    fun onActivityResult(result: O): Unit
}

interface ActivityResultCaller {
    fun <I, O> registerForActivityResult(
        contract: ActivityResultContract<I, O>,
        callback: ActivityResultCallback<O>,
    ): ActivityResultLauncher<I>
}

abstract class ActivityResultLauncher<I> {
    open fun launch(input: I): Unit
    abstract fun launch(input: I, options: ActivityOptionsCompat?): Unit
    abstract fun unregister(): Unit
}

fun ActivityResultLauncher<Void?>.launch(options: ActivityOptionsCompat? = TODO()): Unit
fun ActivityResultLauncher<Unit>.launch(options: ActivityOptionsCompat? = TODO()): Unit

abstract class ActivityResultRegistry {
    fun <I, O> register(
        key: String,
        contract: ActivityResultContract<I, O>,
        callback: ActivityResultCallback<O>,
    ): ActivityResultLauncher<I>
    fun <I, O> register(
        key: String,
        lifecycleOwner: LifecycleOwner,
        contract: ActivityResultContract<I, O>,
        callback: ActivityResultCallback<O>,
    ): ActivityResultLauncher<I>
}

class IntentSenderRequest {
    class Builder(intentSender: IntentSender) {
        constructor(pendingIntent: PendingIntent)
        fun build(): IntentSenderRequest
    }
}

class PickVisualMediaRequest(val mediaType: ActivityResultContracts.PickVisualMedia.VisualMediaType = TODO())
