<?php
$conf['title'] = 'Fernhill Wiki';
$conf['savedir'] = getenv('WIKI_FOLDER') . '/data';
$conf['useacl'] = 1;
$conf['useheading'] = 'navigation';
$conf['showuseras'] = 'username';
$conf['license'] = '';
$conf['disableactions'] = 'register,resendpwd';

// Nothing contacts another host.
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['jquerycdn'] = 0;
