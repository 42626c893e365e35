//! The texts of the forms, and of what comes of them.

texts! {
    []

    // What a form has done
    done_created: "The webhook is created. Give this secret to your receiver, then send a test event.",
        "Der Webhook ist angelegt. Hinterlegen Sie dieses Secret bei Ihrem Empfänger und senden Sie dann ein Testereignis.";
    done_saved: "Your changes are saved.", "Ihre Änderungen sind gespeichert.";
    done_deleted: "The webhook is deleted.", "Der Webhook ist gelöscht.";
    done_resumed: "The webhook is active again and gets new events. You can now recover the ones it missed.",
        "Der Webhook ist wieder aktiv und erhält neue Ereignisse. Die verpassten können Sie jetzt nachholen.";
    done_resumed_and_recovered: "The webhook is active again, and everything that it missed is on its way.",
        "Der Webhook ist wieder aktiv, und alles Verpasste ist unterwegs.";
    done_rotated: "The secret is replaced. Give the new one to your receiver.",
        "Das Secret ist erneuert. Hinterlegen Sie das neue bei Ihrem Empfänger.";
    done_rotated_key: "The secret and the public key are replaced. Give your receiver the new one of whichever it checks with.",
        "Das Secret und der öffentliche Schlüssel sind erneuert. Hinterlegen Sie bei Ihrem Empfänger den neuen Wert, mit dem er prüft.";
    done_not_resent: "It was not sent once more, since the delivery had changed after the page was loaded.",
        "Es wurde nicht noch einmal gesendet, da sich die Zustellung seit dem Laden der Seite geändert hatte.";
    done_resent: "The delivery was queued again.", "Die Zustellung wurde erneut eingereiht.";
    done_recounted: "Nothing was sent yet, since the range or what it holds had changed. This is the new count.",
        "Noch wurde nichts gesendet, da sich die Auswahl oder ihr Inhalt geändert hatte. Dies ist die neue Zählung.";
    done_revoked: "The key is revoked.", "Der Schlüssel ist widerrufen.";
    done_recovered: "{} deliveries were queued.", "{} Zustellungen wurden eingereiht.";
    done_recovered_one: "One delivery was queued.", "Eine Zustellung wurde eingereiht.";
    done_recovered_none: "There was nothing to recover in that time.", "In diesem Zeitraum gab es nichts nachzuholen.";

    // Refused values, beyond those of refusals.rs. Each follows its field's label.
    fault_pointer: "Please check the marked field.", "Bitte prüfen Sie das markierte Feld.";
    fault_unresolved: "{} does not resolve to a public address. Check its spelling and its DNS records.",
        "{} führt zu keiner öffentlichen Adresse. Prüfen Sie die Schreibweise und die DNS-Einträge.";
    fault_letter_case: "An entry does not match {}, since letter case counts.",
        "Ein Eintrag passt nicht zu {}, da Groß- und Kleinschreibung zählt.";
    fault_json: "This is not JSON. See line {}, column {}: names and texts need double quotes.",
        "Das ist kein JSON. Siehe Zeile {}, Spalte {}: Namen und Texte stehen in doppelten Anführungszeichen.";
    fault_no_colon: "Line {} has no colon between name and value.", "In Zeile {} fehlt der Doppelpunkt zwischen Name und Wert.";
    fault_no_value: "Line {} has no value.", "In Zeile {} fehlt der Wert.";
    fault_repeated_name: "Line {} repeats a name.", "Zeile {} wiederholt einen Namen.";
    fault_digits: "Write a whole number from 1 to 1000000, in digits alone.",
        "Schreiben Sie eine ganze Zahl von 1 bis 1000000, nur mit Ziffern.";
    fault_secret: "Standard Webhooks cannot use this webhook’s secret. Under Signing, rotate it and choose “At once”, give the new one to your receiver, then choose this scheme again. With a later end, you can choose it only after that end.",
        "Standard Webhooks kann das Secret dieses Webhooks nicht verwenden. Erneuern Sie es unter „Signatur“ mit „Sofort“, hinterlegen Sie das neue bei Ihrem Empfänger und wählen Sie dann dieses Verfahren. Bei einem späteren Ende geht das erst danach.";
    fault_older_secret: "The new secret fits, but an older one that Standard Webhooks cannot use still signs. Wait for its end, which is shown under Signing, or rotate there once more and choose “At once”.",
        "Das neue Secret passt, aber es signiert noch ein älteres mit, das Standard Webhooks nicht verwenden kann. Warten Sie dessen Ende ab, das unter „Signatur“ steht, oder erneuern Sie dort noch einmal mit „Sofort“.";
    fault_headers_again: "Saved values are never sent to a new URL. Enter these headers again, or tick Remove: {}",
        "Gespeicherte Werte gehen nie an eine neue URL. Geben Sie diese Header erneut ein oder wählen Sie „Entfernen“: {}";
    fault_client_secret_again: "The saved one is never used for a new URL. Enter it again, or empty the token URL and the client ID.",
        "Das gespeicherte wird nie für eine neue URL verwendet. Geben Sie es erneut ein oder leeren Sie Token-URL und Client-ID.";
    fault_more_events: "This link is for one webhook, so it can drop event types but not add any. Choosing none would mean all.",
        "Dieser Link gilt für einen Webhook und kann Ereignistypen nur abwählen, nicht hinzufügen. Keine Auswahl hieße alle.";
    fault_wider_filter: "This link is for one webhook, so it can add conditions or tighten them, but must keep those that are there.",
        "Dieser Link gilt für einen Webhook und kann Bedingungen nur hinzufügen oder verschärfen; die vorhandenen müssen bleiben.";
    fault_other_version: "This link is for one webhook, so it cannot change the version while there is a filter.",
        "Dieser Link gilt für einen Webhook und kann die Version nicht ändern, solange ein Filter gesetzt ist.";
    fault_changed: "Since you opened this page, it was changed elsewhere to {}. Nothing is saved yet. Save again to replace that with your value.",
        "Seit Sie diese Seite geöffnet haben, wurde der Wert an anderer Stelle geändert und ist nun {}. Noch ist nichts gespeichert. Speichern Sie erneut, um ihn durch Ihren zu ersetzen.";
    fault_headers_changed: "Since you opened this page, {} was changed elsewhere. Nothing is saved yet. Save again to replace that with your change.",
        "Seit Sie diese Seite geöffnet haben, wurde {} an anderer Stelle geändert. Noch ist nichts gespeichert. Speichern Sie erneut, damit Ihre Änderung gilt.";
    fault_two_templates: "You have typed a template and also chosen the ready one “{}”. Empty this field to use the ready one, or choose to keep the template.",
        "Sie haben eine Vorlage eingegeben und zugleich die fertige „{}“ gewählt. Leeren Sie dieses Feld, um die fertige zu verwenden, oder behalten Sie Ihre Vorlage bei.";
    paused_unsaved: "The webhook is paused. Your changes below are not saved yet.", "Der Webhook ist pausiert. Ihre Änderungen unten sind noch nicht gespeichert.";
    not_resumed: "The webhook is still paused. Your changes below are not saved yet: save them first, or open Settings again to drop them.",
        "Der Webhook ist noch pausiert. Ihre Änderungen unten sind noch nicht gespeichert: Speichern Sie zuerst, oder öffnen Sie die Einstellungen neu, um sie zu verwerfen.";
    it: "it", "es";
    empty: "nothing", "leer";
    fault_limit: "The account {}", "Das Konto hat seine Obergrenze erreicht. Entfernen Sie zuerst einen anderen Eintrag.";
    fault_other: "A value was not accepted: {}", "Eine Eingabe wurde nicht angenommen: {}";
    undeclared: "{} matches no type in the event reference, so it may never bring an event. The nearest there is {}.",
        "{} passt zu keinem Typ der Ereignisreferenz und bringt daher vielleicht nie ein Ereignis. Am nächsten liegt {}.";

    // Pages that only say something
    expired: "This link has expired", "Dieser Link ist abgelaufen";
    orphaned: "The webhook is deleted", "Der Webhook ist gelöscht";
    orphaned_advice: "This link was for that webhook alone. Open the webhook settings in {} to see the others.",
        "Dieser Link galt nur für diesen Webhook. Öffnen Sie die Webhook-Einstellungen in {}, um die übrigen zu sehen.";
    invalid_link: "This link is not valid", "Dieser Link ist ungültig";
    new_link: "Open the webhook settings in {} to get a new one.",
        "Öffnen Sie die Webhook-Einstellungen in {}, um einen neuen zu erhalten.";
    continue_to: "Continue to {}", "Weiter zu {}";
    continue_here: "Continue in this window, without what you entered", "In diesem Fenster fortfahren, ohne Ihre Eingaben";
    back_home: "Back to the start", "Zurück zur Startseite";
    forbidden: "This link does not allow that", "Dieser Link erlaubt das nicht";
    forbidden_advice: "Open the webhook settings in {}, or ask someone who manages them.",
        "Öffnen Sie die Webhook-Einstellungen in {} oder wenden Sie sich an jemanden, der sie verwaltet.";
    not_found: "Not found", "Nicht gefunden";
    not_found_advice: "It may have been deleted, or be too old to be kept.",
        "Der Eintrag wurde vielleicht gelöscht oder wird nicht mehr aufbewahrt.";
    not_now: "That is not possible right now", "Das ist gerade nicht möglich";
    lost_secrets_advice: "This webhook's secrets can no longer be read. Replace its secret under Signing, and enter its header values, client secret or secret access key again under Settings. Then resume it.",
        "Die Secrets dieses Webhooks sind nicht mehr lesbar. Erneuern Sie das Secret unter „Signatur“ und geben Sie Header-Werte, Client-Secret oder geheimen Zugriffsschlüssel unter „Einstellungen“ erneut ein. Setzen Sie ihn dann fort.";
    not_now_advice: "Something has changed since the page was loaded. Go back and reload it.",
        "Seit dem Laden der Seite hat sich etwas geändert. Gehen Sie zurück und laden Sie sie neu.";
    too_many_tests: "You have sent many test events. Wait a minute and try again.",
        "Sie haben viele Testereignisse gesendet. Versuchen Sie es in einer Minute erneut.";
    bad_request: "The request could not be read", "Die Anfrage war nicht lesbar";
    bad_request_advice: "Check that the address is complete.", "Prüfen Sie, ob die Adresse vollständig ist.";
    too_large_advice: "The form holds too much text. Go back and shorten it.",
        "Das Formular enthält zu viel Text. Gehen Sie zurück und kürzen Sie ihn.";
    outage: "Something went wrong on our side", "Bei uns ist etwas schiefgegangen";
    outage_advice: "Please try again in a moment.", "Bitte versuchen Sie es gleich noch einmal.";
    try_again: "Try again", "Erneut versuchen";
    your_input: "What you entered", "Ihre Eingaben";
    headers_to_remove: "Headers to remove", "Zu entfernende Header";

    // The webhook form
    url: "URL", "URL";
    url_help: "It must use https and be reachable from the internet.", "Sie muss https verwenden und aus dem Internet erreichbar sein.";
    description: "Description", "Beschreibung";
    event_types: "Event types", "Ereignistypen";
    event_types_help: "Choose none to get all events, future types too.",
        "Ohne Auswahl erhalten Sie alle Ereignisse, auch künftige Typen.";
    chosen: "{} chosen", "{} gewählt";
    other_events: "Types or patterns", "Typen oder Muster";
    other_events_help: "Separated by commas. The pattern invoice.* matches invoice.paid, invoice.sent and so on.",
        "Durch Kommas getrennt. Das Muster invoice.* umfasst invoice.paid, invoice.sent und so weiter.";
    filter: "Filter", "Filter";
    filter_help: "Only events whose data matches this JSON are sent, such as {}. The operators are {}.",
        "Gesendet werden nur Ereignisse, deren Feld „data“ zu diesem JSON passt, etwa {}. Die Operatoren sind {}.";
    custom_headers: "Custom headers", "Eigene Header";
    add_headers: "Add or replace headers", "Header hinzufügen oder ersetzen";
    headers_help: "One on each line, as Name: value. Saved values are never shown again, and stay unless you give a new one. A new URL needs them again.",
        "Einer pro Zeile, als Name: Wert. Gespeicherte Werte werden nicht mehr angezeigt und bleiben, solange Sie keinen neuen angeben. Bei einer neuen URL sind sie erneut nötig.";
    remove: "Remove", "Entfernen";
    scheme_name: "Signing scheme", "Signaturverfahren";
    hmac_help: "A signature made with the shared secret.", "Eine Signatur mit dem gemeinsamen Secret.";
    standard_help: "Also sends the headers that Standard Webhooks libraries check.",
        "Sendet zusätzlich die Header, die Standard-Webhooks-Bibliotheken prüfen.";
    ed25519_help: "Also sends a signature that a public key verifies, so your receiver needs no secret.",
        "Sendet zusätzlich eine Signatur, die sich mit einem öffentlichen Schlüssel prüfen lässt. Ihr Empfänger braucht dann kein Secret.";
    rate_limit: "Rate limit", "Ratenlimit";
    rate_limit_help: "The most requests a second. Further deliveries wait their turn.",
        "Höchstzahl der Anfragen pro Sekunde. Weitere Zustellungen warten.";
    create_webhook: "Create webhook", "Webhook anlegen";
    save: "Save changes", "Änderungen speichern";
    pause: "Pause webhook", "Webhook pausieren";
    pause_help: "Waiting deliveries fail and new events are not sent. You can recover both after resuming.",
        "Wartende Zustellungen schlagen fehl, neue Ereignisse werden nicht gesendet. Beides können Sie nach dem Fortsetzen nachholen.";
    delete: "Delete webhook", "Webhook löschen";
    delete_help: "Nothing more is sent to it, and its secret, its headers and the API keys limited to it go at once. Its log no longer shows here, but {} keeps it for as long as any other. This cannot be undone.",
        "An ihn wird nichts mehr gesendet. Sein Secret, seine Header und die auf ihn beschränkten API-Schlüssel entfallen sofort. Sein Protokoll ist hier nicht mehr zu sehen, {} bewahrt es aber so lange auf wie jedes andere. Das lässt sich nicht rückgängig machen.";
    delete_open: "Delete…", "Löschen …";
    delete_confirm: "Delete for good", "Endgültig löschen";

    // Signing
    secret: "Secret", "Secret";
    secret_help: "Your receiver uses it to check that a request comes from {}. Keep it as safe as a password.",
        "Damit prüft Ihr Empfänger, ob eine Anfrage von {} stammt. Schützen Sie es wie ein Passwort.";
    secret_withheld: "This link cannot show the secret.", "Dieser Link kann das Secret nicht anzeigen.";
    reveal: "Reveal", "Anzeigen";
    hide: "Hide", "Verbergen";
    public_key: "Public key", "Öffentlicher Schlüssel";
    public_key_pending: "The new key is not ready yet. Reload this page in a few seconds.",
        "Der neue Schlüssel ist noch nicht bereit. Laden Sie diese Seite in einigen Sekunden neu.";
    webhook_id: "Webhook ID", "Webhook-ID";
    change: "Change", "Ändern";
    overlap_until: "An older secret also signs deliveries, but not test events, until {}.",
        "Ein älteres Secret signiert Zustellungen noch bis {} mit, Testereignisse jedoch nicht.";
    rotate: "Rotate secret", "Secret erneuern";
    rotate_help: "Deliveries carry both signatures for a while, so that you can switch without losing any. A test event carries only the new one, so it shows whether your receiver has switched. If the secret has leaked, end it at once.",
        "Zustellungen tragen eine Zeit lang beide Signaturen, sodass Sie ohne Ausfall umstellen können. Ein Testereignis trägt nur die neue und zeigt so, ob Ihr Empfänger umgestellt ist. Ist das Secret in falsche Hände geraten, beenden Sie es sofort.";
    rotate_key: "The public key is replaced too, and the old one ends with the old secret. A receiver that checks with it needs the new one by then.",
        "Auch der öffentliche Schlüssel wird ersetzt; der alte endet mit dem alten Secret. Ein Empfänger, der damit prüft, braucht bis dahin den neuen.";
    rotate_limit: "Five secrets sign now, which is the most. Rotating again ends the oldest at once, so make sure that your receiver has a newer one.",
        "Es signieren bereits fünf Secrets, mehr sind nicht möglich. Erneuern Sie noch einmal, endet das älteste sofort. Ihr Empfänger muss dann ein neueres haben.";
    overlap: "The old secret stops signing", "Das alte Secret endet";
    overlap_none: "At once", "Sofort";
    overlap_hour: "In an hour", "In einer Stunde";
    overlap_day: "In 24 hours", "In 24 Stunden";
    overlap_week: "In 7 days", "In 7 Tagen";

    // Tests
    send_test: "Send test event", "Testereignis senden";
    test_help: "One webhook.test event is sent at once, also while the webhook is paused. It is not retried and not logged.",
        "Ein Ereignis vom Typ webhook.test wird sofort gesendet, auch an einen pausierten Webhook. Es wird weder wiederholt noch protokolliert.";
    test_newest_secret: "A test is signed with the newest secret alone. If your receiver still has an older one, it refuses the test, although deliveries still verify.",
        "Ein Test wird nur mit dem neuesten Secret signiert. Hat Ihr Empfänger noch ein älteres, lehnt er den Test ab, obwohl er Zustellungen noch annimmt.";
    example: "Example", "Beispiel";
    plain_test: "None", "Keines";
    version: "Version {}", "Version {}";
    test_result: "Result", "Ergebnis";
    test_waiting: "There is no result yet.", "Es liegt noch kein Ergebnis vor.";

    // API keys
    keys_intro: "With a key, your programs can do what these pages do, and fetch events that they missed. Revoking a key also revokes the keys that it made.",
        "Mit einem Schlüssel können Ihre Programme alles, was diese Seiten können, und verpasste Ereignisse abrufen. Mit einem Schlüssel widerrufen Sie auch alle, die er angelegt hat.";
    api_document: "OpenAPI document", "OpenAPI-Dokument";
    new_key: "Copy your new key now. It will not be shown again.", "Kopieren Sie den neuen Schlüssel jetzt. Er wird nicht noch einmal angezeigt.";
    no_keys: "No API keys yet", "Noch keine API-Schlüssel";
    name: "Name", "Name";
    key: "Key", "Schlüssel";
    reach: "Access to", "Zugriff auf";
    all_webhooks: "All webhooks", "Alle Webhooks";
    read_only_help: "Read-only: changes nothing and sees no secret", "Nur lesen: ändert nichts und sieht kein Secret";
    create_key: "Create key", "Schlüssel erstellen";
    revoke_open: "Revoke…", "Widerrufen …";
    revoke_confirm: "Revoke for good", "Endgültig widerrufen";
    actions: "Actions", "Aktionen";
}
