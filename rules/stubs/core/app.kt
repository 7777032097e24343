package androidx.core.app

import android.app.Activity
import android.app.Notification
import android.app.NotificationChannel
import android.app.PendingIntent
import android.app.Service
import android.content.Context
import android.content.Intent
import android.graphics.Bitmap
import android.media.AudioAttributes
import android.net.Uri
import android.os.Bundle
import android.service.notification.StatusBarNotification
import androidx.core.graphics.drawable.IconCompat

object ActivityCompat {
    fun checkSelfPermission(context: Context, permission: String): Int
    fun recreate(activity: Activity): Unit
    fun requestPermissions(activity: Activity, permissions: Array<String>, requestCode: Int): Unit
    fun shouldShowRequestPermissionRationale(activity: Activity, permission: String): Boolean
    fun startActivityForResult(activity: Activity, intent: Intent, requestCode: Int, options: Bundle?): Unit
}

open class ActivityOptionsCompat {
    open fun toBundle(): Bundle?
}

object PendingIntentCompat {
    fun getActivity(context: Context, requestCode: Int, intent: Intent, flags: Int, isMutable: Boolean): PendingIntent?
    fun getBroadcast(context: Context, requestCode: Int, intent: Intent, flags: Int, isMutable: Boolean): PendingIntent?
    fun getService(context: Context, requestCode: Int, intent: Intent, flags: Int, isMutable: Boolean): PendingIntent?
}

object ServiceCompat {
    val STOP_FOREGROUND_DETACH: Int
    val STOP_FOREGROUND_REMOVE: Int
    fun startForeground(service: Service, id: Int, notification: Notification, foregroundServiceType: Int): Unit
    fun stopForeground(service: Service, flags: Int): Unit
}

class Person {
    val icon: IconCompat?
    val key: String?
    val name: CharSequence?

    class Builder {
        fun build(): Person
        fun setIcon(icon: IconCompat?): Builder
        fun setImportant(important: Boolean): Builder
        fun setKey(key: String?): Builder
        fun setName(name: CharSequence?): Builder
    }
}

class NotificationChannelCompat {
    val id: String
    val importance: Int

    class Builder(id: String, importance: Int) {
        fun build(): NotificationChannelCompat
        fun setDescription(description: String?): Builder
        fun setGroup(groupId: String?): Builder
        fun setLightColor(argb: Int): Builder
        fun setLightsEnabled(lights: Boolean): Builder
        fun setName(name: CharSequence?): Builder
        fun setShowBadge(showBadge: Boolean): Builder
        fun setSound(sound: Uri?, audioAttributes: AudioAttributes?): Builder
        fun setVibrationEnabled(vibration: Boolean): Builder
    }
}

class NotificationManagerCompat {
    val activeNotifications: List<StatusBarNotification>
    val notificationChannels: List<NotificationChannel>
    fun areNotificationsEnabled(): Boolean
    fun canUseFullScreenIntent(): Boolean
    fun cancel(id: Int): Unit
    fun cancel(tag: String?, id: Int): Unit
    fun cancelAll(): Unit
    fun createNotificationChannel(channel: NotificationChannel): Unit
    fun createNotificationChannel(channel: NotificationChannelCompat): Unit
    fun createNotificationChannelsCompat(channels: List<NotificationChannelCompat>): Unit
    fun deleteNotificationChannel(channelId: String): Unit
    fun getNotificationChannel(channelId: String): NotificationChannel?
    fun notify(id: Int, notification: Notification): Unit
    fun notify(tag: String?, id: Int, notification: Notification): Unit

    companion object {
        val IMPORTANCE_DEFAULT: Int
        val IMPORTANCE_HIGH: Int
        val IMPORTANCE_LOW: Int
        val IMPORTANCE_MAX: Int
        val IMPORTANCE_MIN: Int
        val IMPORTANCE_NONE: Int
        fun from(context: Context): NotificationManagerCompat
    }
}

object NotificationCompat {
    val CATEGORY_CALL: String
    val CATEGORY_EMAIL: String
    val CATEGORY_ERROR: String
    val CATEGORY_MESSAGE: String
    val CATEGORY_PROGRESS: String
    val CATEGORY_SERVICE: String
    val CATEGORY_STATUS: String
    val DEFAULT_ALL: Int
    val FOREGROUND_SERVICE_IMMEDIATE: Int
    val GROUP_ALERT_ALL: Int
    val GROUP_ALERT_CHILDREN: Int
    val GROUP_ALERT_SUMMARY: Int
    val PRIORITY_DEFAULT: Int
    val PRIORITY_HIGH: Int
    val PRIORITY_LOW: Int
    val PRIORITY_MAX: Int
    val PRIORITY_MIN: Int
    val VISIBILITY_PRIVATE: Int
    val VISIBILITY_PUBLIC: Int
    val VISIBILITY_SECRET: Int

    open class Builder(context: Context, channelId: String = TODO()) {
        fun addAction(action: Action?): Builder
        fun addAction(icon: Int, title: CharSequence?, intent: PendingIntent?): Builder
        fun addExtras(extras: Bundle?): Builder
        fun addPerson(person: Person?): Builder
        fun build(): Notification
        fun clearActions(): Builder
        fun setAutoCancel(autoCancel: Boolean): Builder
        fun setCategory(category: String?): Builder
        fun setChannelId(channelId: String): Builder
        fun setColor(argb: Int): Builder
        fun setContentIntent(intent: PendingIntent?): Builder
        fun setContentText(text: CharSequence?): Builder
        fun setContentTitle(title: CharSequence?): Builder
        fun setDefaults(defaults: Int): Builder
        fun setDeleteIntent(intent: PendingIntent?): Builder
        fun setForegroundServiceBehavior(behavior: Int): Builder
        fun setFullScreenIntent(intent: PendingIntent?, highPriority: Boolean): Builder
        fun setGroup(groupKey: String?): Builder
        fun setGroupAlertBehavior(groupAlertBehavior: Int): Builder
        fun setGroupSummary(isGroupSummary: Boolean): Builder
        fun setLargeIcon(icon: Bitmap?): Builder
        fun setLights(argb: Int, onMs: Int, offMs: Int): Builder
        fun setLocalOnly(localOnly: Boolean): Builder
        fun setNumber(number: Int): Builder
        fun setOngoing(ongoing: Boolean): Builder
        fun setOnlyAlertOnce(onlyAlertOnce: Boolean): Builder
        fun setPriority(priority: Int): Builder
        fun setProgress(max: Int, progress: Int, indeterminate: Boolean): Builder
        fun setPublicVersion(notification: Notification?): Builder
        fun setShortcutId(shortcutId: String?): Builder
        fun setShowWhen(show: Boolean): Builder
        fun setSilent(silent: Boolean): Builder
        fun setSmallIcon(icon: Int): Builder
        fun setSmallIcon(icon: IconCompat): Builder
        fun setSound(sound: Uri?): Builder
        fun setStyle(style: Style?): Builder
        fun setSubText(text: CharSequence?): Builder
        fun setTicker(tickerText: CharSequence?): Builder
        fun setTimeoutAfter(durationMs: Long): Builder
        fun setVibrate(pattern: LongArray?): Builder
        fun setVisibility(visibility: Int): Builder
        fun setWhen(time: Long): Builder
    }

    open class Action(icon: Int, title: CharSequence?, intent: PendingIntent?) {
        class Builder(icon: Int, title: CharSequence?, intent: PendingIntent?) {
            constructor(icon: IconCompat?, title: CharSequence?, intent: PendingIntent?)
            fun build(): Action
            fun setSemanticAction(semanticAction: Int): Builder
            fun setShowsUserInterface(showsUserInterface: Boolean): Builder
        }
    }

    abstract class Style

    open class BigPictureStyle : Style {
        fun bigPicture(picture: Bitmap?): BigPictureStyle
    }

    open class BigTextStyle : Style {
        fun bigText(text: CharSequence?): BigTextStyle
        fun setBigContentTitle(title: CharSequence?): BigTextStyle
        fun setSummaryText(text: CharSequence?): BigTextStyle
    }

    open class InboxStyle : Style {
        fun addLine(text: CharSequence?): InboxStyle
        fun setBigContentTitle(title: CharSequence?): InboxStyle
        fun setSummaryText(text: CharSequence?): InboxStyle
    }

    open class MessagingStyle(user: Person) : Style {
        var conversationTitle: CharSequence?
        var isGroupConversation: Boolean
        fun addMessage(message: Message?): MessagingStyle
        fun addMessage(text: CharSequence?, timestamp: Long, person: Person?): MessagingStyle

        class Message(text: CharSequence?, timestamp: Long, person: Person?) {
            val extras: Bundle
            fun setData(dataMimeType: String?, dataUri: Uri?): Message
        }
    }
}
