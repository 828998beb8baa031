<?php
$conf['title'] = 'Fernhill Wiki';
$conf['useheading'] = 'navigation';
$conf['showuseras'] = 'username';
$conf['license'] = '';
$conf['disableactions'] = 'register,resendpwd';
$conf['profileconfirm'] = 0;
$conf['subscribers'] = 1;
$conf['locktime'] = 1320;
