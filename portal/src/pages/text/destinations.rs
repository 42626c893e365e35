//! The texts about where a webhook sends: a chat, AWS, and batches.

texts! {
    []

    send_to: "Send to", "Senden an";
    https_help: "A receiver of your own", "Ein eigener Empfänger";
    chat: "A chat", "Einen Chat";
    chat_help: "Slack, Discord or Teams", "Slack, Discord oder Teams";
    sqs_help: "Messages in a queue", "Nachrichten in einer Queue";
    eventbridge_help: "Events on a bus", "Ereignisse auf einem Bus";
    s3_help: "Files in a bucket", "Dateien in einem Bucket";
    done_ready: "The webhook is created. Send a test event to see that it arrives.",
        "Der Webhook ist angelegt. Prüfen Sie mit einem Testereignis, ob es ankommt.";
    fault_unused: "What you have chosen does not use these fields, so it hides them: {}. Nothing is saved yet. Save again to drop what they hold, or choose as before to see them.",
        "Ihre Auswahl verwendet diese Felder nicht und blendet sie aus: {}. Noch ist nichts gespeichert. Speichern Sie erneut, um ihren Inhalt zu verwerfen, oder wählen Sie wie zuvor, um sie zu sehen.";

    // A chat
    chat_service: "Service", "Dienst";
    choose: "Choose…", "Wählen …";
    own_message: "A template of your own", "Eine eigene Vorlage";
    chat_url_help: "The URL that the chat gives you for a channel’s incoming webhook.", "Die URL, die der Chat für den eingehenden Webhook eines Kanals ausgibt.";
    fault_chat: "Choose one, or write its message as the template under “Body, version and order”.",
        "Wählen Sie einen, oder schreiben Sie seine Nachricht als Vorlage unter „Inhalt, Version und Reihenfolge“.";

    // AWS
    sqs_url_help: "The queue’s URL or ARN, such as {}", "Die URL oder der ARN der Queue, etwa {}";
    s3_url_help: "The bucket and a prefix, such as {} or {}", "Der Bucket und ein Präfix, etwa {} oder {}";
    service: "AWS service", "AWS-Dienst";
    region: "Region", "Region";
    region_help: "Such as eu-central-1.", "Etwa eu-central-1.";
    region_from_url: "Leave it empty if the URL names it.", "Lassen Sie das Feld leer, wenn die URL sie nennt.";
    event_bus: "Event bus", "Event-Bus";
    event_bus_help: "Its name or ARN.", "Sein Name oder ARN.";
    endpoint: "Endpoint", "Endpunkt";
    endpoint_help: "Leave it empty for the region’s own.", "Leer gilt der Endpunkt der Region.";
    access: "Access to AWS", "Zugriff auf AWS";
    with_key: "With an access key", "Mit Zugriffsschlüssel";
    with_key_help: "That of an IAM user.", "Dem eines IAM-Benutzers.";
    with_role: "With a role", "Mit einer Rolle";
    with_role_help: "You hand over no secret.", "Sie geben kein Secret heraus.";
    access_key_id: "Access key ID", "Zugriffsschlüssel-ID";
    secret_access_key: "Secret access key", "Geheimer Zugriffsschlüssel";
    secret_access_key_help: "The saved one is never shown. It stays unless you give a new one, and a new URL, region, event bus or key ID needs it again.",
        "Der gespeicherte wird nie angezeigt. Er bleibt, solange Sie keinen neuen angeben; ändern Sie URL, Region, Event-Bus oder Schlüssel-ID, ist er erneut nötig.";
    role_arn: "Role ARN", "ARN der Rolle";
    external_id: "External ID", "Externe ID";
    external_id_help: "It belongs to your account. The role’s trust policy must ask for it, or the role is refused.",
        "Sie gehört zu Ihrem Konto. Die Vertrauensrichtlinie der Rolle muss sie verlangen, sonst wird die Rolle abgelehnt.";
    policies: "Policies to copy into AWS", "Richtlinien zum Kopieren nach AWS";
    policies_help: "The user or role needs this permission. Fill it in again when you have changed a field above.",
        "Der Benutzer oder die Rolle braucht diese Berechtigung. Füllen Sie sie neu aus, wenn Sie oben ein Feld geändert haben.";
    fill_policy: "Fill in the policy", "Richtlinie ausfüllen";
    permission_policy: "Permission policy", "Berechtigungen";
    trust_policy: "Trust policy", "Vertrauensrichtlinie";
    kms_help: "If you encrypt with a KMS key of your own, also allow {} and {} on that key.",
        "Wenn Sie mit einem eigenen KMS-Schlüssel verschlüsseln, erlauben Sie für ihn auch {} und {}.";
    certificate: "Certificate", "Zertifikat";
    fault_region: "Give a region’s code, such as eu-central-1.", "Geben Sie den Code einer Region an, etwa eu-central-1.";
    fault_role: "Give the role’s ARN, such as arn:aws:iam::123456789012:role/webhooks.",
        "Geben Sie den ARN der Rolle an, etwa arn:aws:iam::123456789012:role/webhooks.";
    fault_other_role: "This link is for one webhook, so it cannot choose a role or change where a role sends. Use a link for the whole account.",
        "Dieser Link gilt für einen Webhook und kann daher weder eine Rolle wählen noch ändern, wohin eine Rolle sendet. Verwenden Sie einen Link für das ganze Konto.";
    fault_secret_again: "The saved one is never used for a new URL, region or event bus. Enter it again.",
        "Der gespeicherte wird nie für eine neue URL, Region oder einen neuen Event-Bus verwendet. Geben Sie ihn erneut ein.";

    // Batches
    batches: "Batches", "Bündel";
    batches_https: "With a size over 1, every request’s body is {}, and each item is the body of one event. Your receiver must expect that.",
        "Bei einer Größe über 1 hat jede Anfrage den Inhalt {}, mit einem Eintrag je Ereignis. Ihr Empfänger muss darauf eingerichtet sein.";
    batches_entries: "Each event stays an entry of its own. AWS takes ten at most in a request.",
        "Jedes Ereignis bleibt ein eigener Eintrag. AWS nimmt höchstens zehn je Anfrage an.";
    batches_s3: "With a size over 1, each batch is one file in JSON Lines.", "Bei einer Größe über 1 ist jedes Bündel eine Datei im Format JSON Lines.";
    batch_size: "Batch size", "Bündelgröße";
    batch_size_help: "The most events in a request, up to 500.", "Höchstzahl der Ereignisse je Anfrage, bis 500.";
    batch_wait: "Wait in seconds", "Wartezeit in Sekunden";
    batch_wait_help: "How long an event may wait for others, up to 300.", "So lange darf ein Ereignis auf weitere warten, bis 300.";
    fault_batch_size: "Write a whole number from 1 to 500, in digits alone.", "Schreiben Sie eine ganze Zahl von 1 bis 500, nur mit Ziffern.";
    batches_of: "Batches of up to {}", "Bündel bis {}";

    // What was sent
    batch: "Batch", "Bündel";
    item: "Item of the batch", "Eintrag im Bündel";
    sent_in_batch: "This delivery was an item of a batch, whose body was {}. The headers and the answer are those of the whole batch.",
        "Diese Zustellung war ein Eintrag in einem Bündel mit dem Inhalt {}. Header und Antwort gelten für das ganze Bündel.";
    sent_to_sqs: "For Amazon SQS in {}, this is a message with its ID, type and signature as attributes.",
        "Für Amazon SQS in {} ist dies eine Nachricht mit ID, Typ und Signatur als Attributen.";
    sent_to_eventbridge: "For Amazon EventBridge in {}, this is the detail of an event whose detail type is the event’s type.",
        "Für Amazon EventBridge in {} ist dies das „detail“ eines Ereignisses mit dem Ereignistyp als „detail-type“.";
    sent_to_s3: "For Amazon S3 in {}, this is a file named by its ID, in a folder for the day.",
        "Für Amazon S3 in {} ist dies eine Datei mit seiner ID als Namen, in einem Ordner für den Tag.";
    sent_to_s3_in_batch: "For Amazon S3 in {}, this is a line of a file named by the batch’s ID, in a folder for the day.",
        "Für Amazon S3 in {} ist dies eine Zeile einer Datei mit der ID des Bündels als Namen, in einem Ordner für den Tag.";

    // Verifying
    unsigned: "What goes to {} carries no signature, so you do not need the secret. Your policies in AWS decide who can write there.",
        "Was an {} geht, trägt keine Signatur; das Secret brauchen Sie daher nicht. Wer dort schreiben darf, bestimmen Ihre Richtlinien in AWS.";
    verify_message: "Verify a message", "Eine Nachricht prüfen";
    verify_message_help: "Your policies in AWS decide who can write to the queue. If others can too, check the signature in a message’s attributes.",
        "Wer in die Queue schreiben darf, bestimmen Ihre Richtlinien in AWS. Dürfen es auch andere, prüfen Sie die Signatur in den Attributen einer Nachricht.";
    step_attribute: "Read the attribute {}, which has the form {}. Its time is that of sending, so allow for the wait in your queue.",
        "Lesen Sie das Attribut {}, das die Form {} hat. Seine Zeit ist die des Sendens; rechnen Sie die Wartezeit in Ihrer Queue ein.";
    step_message_time: "The attribute {} has the time of sending, in Unix seconds, so allow for the wait in your queue.",
        "Das Attribut {} nennt die Zeit des Sendens in Unix-Sekunden; rechnen Sie die Wartezeit in Ihrer Queue ein.";
    step_repeats: "An event can come more than once, so drop repeats by the delivery’s ID.",
        "Ein Ereignis kann mehrmals kommen: Erkennen Sie Wiederholungen an der ID der Zustellung.";
    step_items: "The body is {}. Answer with any 2xx once you have stored every item, since the answer counts for all. Drop repeats by each item’s own ID: the one in the headers is the batch’s.",
        "Der Inhalt ist {}. Antworten Sie mit einem Status 2xx, sobald alle Einträge gespeichert sind, denn die Antwort gilt für alle. Erkennen Sie Wiederholungen an der ID jedes Eintrags: Die in den Headern ist die des Bündels.";
}
