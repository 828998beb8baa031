<?php
// The configuration manager cannot change these.
$conf['savedir'] = getenv('WIKI_FOLDER') . '/data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';

// No page or setting runs a program.
$conf['phpok'] = 0;
$conf['im_convert'] = '';

// Nothing contacts another host.
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['jquerycdn'] = 0;

// PHP's own is disabled. This drops the mail to a new user or a subscriber, which would otherwise be an error.
if (!function_exists('mail')) {
    function mail() { return true; }
}
